from toolschema.cli.main import main

main()
