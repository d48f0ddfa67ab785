"""Starts the ``companion`` command. Ctrl-C is caught from here on, while the libraries are still loading."""

import sys


def main() -> None:
    try:
        from companion import cli

        cli.main()
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
