from fvclab.cli import main

main()
