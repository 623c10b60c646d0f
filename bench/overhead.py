"""What the plugin adds to an -O2 compile, in instructions executed."""

from concurrent.futures import ThreadPoolExecutor

from bench.common import Compile, Setup, count_instructions, print_table


def run(setup: Setup) -> None:
    def row(job: Compile) -> list[str]:
        plain = [*job.words, "-O2", "-c", "-o", "/dev/null"]
        commands = [plain, [*plain, f"-fpass-plugin={setup.plugin}"]]
        with ThreadPoolExecutor() as pool:
            without, with_plugin = pool.map(
                lambda words: count_instructions(words, job.folder, {"PARLENS_OPTIONS": setup.options}), commands
            )
        return [
            job.name,
            f"{without / 1e6:,.0f}",
            f"{(with_plugin - without) / 1e6:,.2f}",
            f"**{with_plugin / without - 1:.2%}**",
        ]

    header = ["File", "Compile", "Plugin", "Share"]
    print_table("Millions of instructions executed at -O2", header, map(row, setup.compiles))
