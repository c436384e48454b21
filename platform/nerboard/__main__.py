from nerboard.cli import main

main()
