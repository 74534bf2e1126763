"""Runs a sweep's jobs on Spark's executors, and prints each one's row."""

import subprocess
import sys

from pyspark import SparkContext, SparkFiles


def run(job: int) -> str:
    command = [
        SparkFiles.get("yarnsim"),
        "sweep-job",
        SparkFiles.get("jobs.zip"),
        str(job),
    ]
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, encoding="ascii"
    ).stdout


def main(jobs: int) -> None:
    with SparkContext(appName="yarnsim sweep") as spark:
        done = 0
        while done < jobs:  # in waves, so that an interruption loses one at most
            wave = range(done, min(jobs, done + max(16, 4 * spark.defaultParallelism)))
            print(
                *spark.parallelize(wave, len(wave)).map(run).collect(),
                sep="",
                flush=True,
            )
            done = wave.stop


if __name__ == "__main__":
    main(int(sys.argv[1]))
