"""KNIME's CSV Reader, with its file in the workflow.

It is the source that is current in every KNIME from 5.5 on: the Table Creator was replaced in
5.11. These are the settings that it had until 5.8, which later versions still load.
"""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from knime_recipes.knwf import Long, Placed, bundle

_PARSING = {
    "has_column_header": True,
    "has_row_id": False,
    "support_short_data_rows": False,
    "skip_empty_data_rows": False,
    "prepend_file_idx_to_row_id": False,
    "comment_char": "",  # `#` is a triple bond
    "column_delimiter": ",",
    "quote_char": '"',
    "quote_escape_char": '"',
    "use_line_break_row_delimiter": True,
    "row_delimiter": "\n",
    "autodetect_buffer_size": 2**20,
}
_ADVANCED = {
    "spec_merge_mode_Internals": "UNION",
    "fail_on_differing_specs": True,
    "append_path_column_Internals": False,
    "path_column_name_Internals": "File Path",
    "limit_data_rows_scanned": True,
    "max_data_rows_scanned": Long(10_000),
    "save_table_spec_config_Internals": True,
    "check_table_spec": False,
    "limit_memory_per_column": True,
    "maximum_number_of_columns": 8192,
    "quote_option": "REMOVE_QUOTES_AND_TRIM",
    "replace_empty_quotes_with_missing": True,
    "no_row_delimiters_in_quotes": False,
    "min_chunk_size_in_bytes": Long(2**26),
    "max_num_chunks_per_file": 2,
    "thousands_separator": "\0",
    "decimal_separator": ".",
}
_ALL_ROWS = {
    "skip_lines": False,
    "number_of_lines_to_skip": Long(1),
    "skip_data_rows": False,
    "number_of_rows_to_skip": Long(1),
    "limit_data_rows": False,
    "max_rows": Long(50),
}
_NO_FILTER = {
    "filter_files_extension": False,
    "files_extension_expression": "",
    "files_extension_case_sensitive": False,
    "include_special_files": True,
    "follow_links": True,
} | {
    **{
        f"filter_{kind}_name": False,
        f"{kind}_name_expression": "*",
        f"{kind}_name_case_sensitive": False,
        f"{kind}_name_filter_type": "WILDCARD",
        f"include_hidden_{kind}": False,
    }
    for kind in ("files", "folders")
}
_DATA_AREA = "knime.workflow.data"


def csv_reader(
    file: str, columns: Mapping[str, Sequence[Any]], caption: str, position: tuple[int, int]
) -> Placed:
    text = io.StringIO()
    rows = zip(*columns.values(), strict=True)
    csv.writer(text, lineterminator="\n").writerows([list(columns), *rows])
    settings = {
        "model": {
            "settings": _PARSING | _model("file_selection", "ReaderFileChooser", _location(file)),
            "advanced_settings": _ADVANCED,
            "limit_rows": _ALL_ROWS,
            "encoding": {"charset": "UTF-8"},
        },
        "factory": "org.knime.base.node.io.filehandling.csv.reader.CSVTableReaderNodeFactory",
        "factory_settings": {},
        "node_creation_config": {"File System Connection": {}, "Data Table": {}},
        **bundle("org.knime.base", "5.5.0"),
    }
    return Placed("CSV Reader", caption, position, settings, 1, {file: text.getvalue().encode()})


def _location(file: str) -> dict[str, Any]:
    one_file = {"filter_mode": "FILE", "include_subfolders": False, "filter_options": _NO_FILTER}
    return {
        "file_system_chooser__Internals": {
            "has_fs_port": False,
            "overwritten_by_variable": False,
            "convenience_fs_category": "RELATIVE",
            "relative_to": _DATA_AREA,
            "mountpoint": "LOCAL",
            "spaceId": "",
            "spaceName": "",
            "custom_url_timeout": 10_000,
            "connected_fs": True,
        },
        "path": {
            "location_present": True,
            "file_system_type": "RELATIVE",
            "file_system_specifier": _DATA_AREA,
            "path": file,
        },
        **_model("filter_mode", "FilterMode", one_file),
    }


def _model(key: str, kind: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """One of KNIME's "settings models", which saves its kind beside its content."""
    internals = {"SettingsModelID": f"SMID_{kind}", "EnabledStatus": True}
    return {f"{key}_Internals": internals, key: settings}
