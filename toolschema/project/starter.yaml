# yaml-language-server: $schema=./toolschema.schema.json
version: 1
tools:
  - name: get_weather
    description: >-
      Current temperature, wind and rain for one city. Use it when the user asks about
      conditions right now; it has no forecasts or past days.
    annotations: {readOnlyHint: true}
    parameters:
      type: object
      properties:
        city:
          type: string
          description: City name in English, such as Budapest.
        unit:
          type: string
          enum: [celsius, fahrenheit]
          description: Unit of the temperatures. Leave it out for the local custom.
      required: [city]
