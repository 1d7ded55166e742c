from standpoint.cli import main

main()
