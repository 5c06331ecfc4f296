"""`python -m streamnem`."""

from streamnem.cli.main import main

if __name__ == "__main__":
    main(prog_name="streamnem")
