"""`molgauge.report`."""

from pathlib import Path
from typing import cast

from molgauge.calculator import Preview
from molgauge.commands.data_sheet import DataSheet
from molgauge.commands.explanation import Explanation
from molgauge.commands.library import Library
from molgauge.commands.series import SeriesFit
from molgauge.models import Model
from molgauge.prediction import Results
from molgauge.reports.audit import audit_report
from molgauge.reports.comparison import comparison_report
from molgauge.reports.data_sheet import data_sheet_report
from molgauge.reports.evaluation import evaluation_report
from molgauge.reports.explanation import explanation_report
from molgauge.reports.library import library_report
from molgauge.reports.model import model_report
from molgauge.reports.predictions import predictions_report
from molgauge.reports.series import series_report
from molgauge.tables import atomic_path
from molgauge.validation import Audit, Comparison, Evaluation


def report(
    result: Preview[Results]
    | DataSheet
    | list[DataSheet]
    | Evaluation
    | Comparison
    | Audit
    | Explanation
    | list[Explanation]
    | SeriesFit
    | Library
    | Model,
    path: str | Path | None = None,
) -> str:
    """One self-contained HTML page on a result or a model. With a `path`, it is also saved.

    The page of predictions is made from a `Predictor`'s `preview`, which holds up to 2,000 rows.

    Raises:
        TypeError: There is no report on such a result.

    >>> import molgauge
    >>> page = report(molgauge.Predictor(["n", "density"]).preview(["CCO", "OCCO"]))
    >>> page.count("<svg")
    2
    """
    match result:
        case Preview(result=Results()):
            page = predictions_report(result)
        case DataSheet():
            page = data_sheet_report([result])
        case [DataSheet(), *_]:
            page = data_sheet_report(cast(list[DataSheet], result))
        case Evaluation():
            page = evaluation_report(result)
        case Comparison():
            page = comparison_report(result)
        case Audit():
            page = audit_report(result)
        case Explanation():
            page = explanation_report([result])
        case list():
            page = explanation_report(cast(list[Explanation], result))
        case Library():
            page = library_report(result)
        case SeriesFit():
            page = series_report(result)
        case Model():
            page = model_report(result)
        case _:
            raise TypeError(
                f"there is no report on a {type(result).__name__}; for one on predictions, "
                "pass molgauge.Predictor(properties).preview(data)"
            )
    if path is not None:
        with atomic_path(path) as temporary:
            temporary.write_text(page)
    return page
