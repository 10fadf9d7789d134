"""The entry point. It imports nothing until it runs, so that Ctrl-C is quiet from the start."""

import sys


def main() -> None:
    try:
        from grader import cli

        cli.main()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
