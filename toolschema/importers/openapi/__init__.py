"""Tools from OpenAPI 3 and Swagger 2 documents, one for each operation."""
