from ontosim.cli import main

main()
