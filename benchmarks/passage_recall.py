"""How often `look_up` shows the answer, when the query words it differently than the page does.

The queries and answers in passage_recall.tsv are model-labelled. Its odd rows are for development.
Never change `look_up` with the even rows in view. FOLDER holds the saved pages that the file names.
A stand-in search lists the right page first, or third, among the three closest of the other pages.
Run: python -m benchmarks.passage_recall FOLDER development|unseen
"""

import csv
import gzip
import statistics
import sys
from itertools import product
from pathlib import Path

from agent.models.embedded.reranker import Reranker
from benchmarks.invented_web.site import SEARCH, loopback_web
from tests.helpers import Http
from tests.internet import toolbox
from tools.text.ranking import scores


def main(folder: Path, half: str) -> None:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    urls = {row["page"]: f"https://{row['page'].replace('/', '-')}.example/" for row in rows}
    rows = rows[["development", "unseen"].index(half) :: 2]
    reranker = Reranker()  # It cannot be downloaded through the invented web.
    with loopback_web() as internet:
        for name, url in urls.items():
            page = gzip.decompress((folder / f"{name}.html.gz").read_bytes())
            internet.serve(url, Http(body=page, headers={"Content-Type": "text/html"}))
        for rerank, place in product((None, reranker), (1, 3)):
            with toolbox(prompt="small", browser="off", web_cache_days=None) as tools:
                tools.agent.web_tools.rerank = rerank
                texts = [(tools.visit_page(url, whole=True), "") for url in urls.values()]
                found, sizes = 0, []
                for row in rows:
                    ranked = sorted(zip(scores(row["query"], texts), urls.values(), strict=True))
                    hits = [url for _, url in ranked[::-1] if url != urls[row["page"]]][:3]
                    hits.insert(place - 1, urls[row["page"]])
                    internet.serve(f"{SEARCH}/search", {"results": [{"url": url} for url in hits]})
                    shown = tools.look_up(row["query"])
                    found += row["answer"] in shown
                    sizes.append(len(shown))
            print(
                f"{'Reranked' if rerank else 'By words'}, right page in place {place}: "
                f"{found} of {len(rows)} answers shown, "
                f"in {statistics.mean(sizes):,.0f} characters on average and {max(sizes):,} at most"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
