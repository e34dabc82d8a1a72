import time

from shinka.core import EvolutionConfig
from shinka.launch import LocalJobConfig

STATEMENT = """Guess
the number."""

job = LocalJobConfig(time="00:01:30", extra_cmd_args={"note": "it's a test"})
search = EvolutionConfig(task_sys_msg=STATEMENT, results_dir=f"results_{time.time()}")
raise SystemExit("an import must not run this")
