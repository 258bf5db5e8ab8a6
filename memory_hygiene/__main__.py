from memory_hygiene.cli import main

main()
