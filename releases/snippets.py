"""Lines to copy and paste that fetch and load a release."""

from releases.models import Access, Release
from releases.splits import NONE


def snippets(release: Release, files_url: str) -> dict[str, str]:
    """`files_url` ends with a slash. The key is read from the environment, never shown."""
    gated = release.access != Access.OPEN
    header = '{"Authorization": "Bearer " + os.environ["MUTIRAO_KEY"]}'
    imports = "import os\n" if gated else ""
    curl_key = ' -H "Authorization: Bearer $MUTIRAO_KEY"' if gated else ""
    pandas_key = f",\n    storage_options={header}" if gated else ""
    scheme = files_url.partition(":")[0]
    datasets_key = (
        f',\n    storage_options={{"{scheme}": {{"headers": {header}}}}}' if gated else ""
    )
    splits = [row["name"] for row in release.figures["splits"] if row["name"] != NONE]
    listed = ", ".join(f'"{split}"' for split in splits)
    return {
        "curl": f"curl -fOC -{curl_key} {files_url}{release.name}.zip",
        "pandas": (
            f"{imports}import pandas as pd\n"
            f'items = pd.read_parquet("{files_url}items.parquet"{pandas_key})'
        ),
        "datasets": (
            f"{imports}from datasets import load_dataset\n"
            f'files = {{s: f"{files_url}{{s}}.parquet" for s in [{listed}]}}\n'
            f'data = load_dataset("parquet", data_files=files{datasets_key})'
        ),
    }
