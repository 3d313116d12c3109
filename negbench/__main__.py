from negbench.cli.main import main

main()
