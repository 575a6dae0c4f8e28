from riverbank.cli.main import main

main()
