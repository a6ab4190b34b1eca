from falldamage_editor.app import main

main()
