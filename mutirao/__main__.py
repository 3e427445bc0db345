from mutirao.cli import main

main()
