"""Install what the app needs and start it. The options are those of `classifier-playground`."""

import sys

from scripts import environment

if __name__ == "__main__":
    python = environment.prepare(environment.APP)
    environment.make_clone_importable(python)
    print(f"Run scripts from the Code tab with {python}", flush=True)
    environment.run(python, "-m", "classifier_playground", *sys.argv[1:])
