from falldamage.cli import main

main()
