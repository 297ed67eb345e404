"""What holds for every lesson. The numbers that each one states are in test_lesson_NN.py."""

import ast
import re
import symtable

import jupytext
import nbformat
import pytest

from etu_lab import datasets
from etu_lab.teaching import Explorer
from etu_lab.teaching._exercises.checker import Verdict, check, find
from support import lessons
from support import prose as stated
from tools.gather import globals_read

every_notebook = pytest.mark.parametrize("name", lessons.NAMES)
LESSONS = [name for name in lessons.NAMES if "01" <= name < "99"]
every_lesson = pytest.mark.parametrize("name", LESSONS)
# One worker runs each lesson, once.
every_run = pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.xdist_group(n), pytest.mark.slow]) for n in lessons.NAMES],
)


def committed(name):
    return nbformat.read(lessons.NOTEBOOKS / f"{name}.ipynb", 4)


def prose(name):
    return [cell.source for cell in lessons.cells_of(name) if cell.cell_type == "markdown"]


def test_every_notebook_has_a_source():
    assert sorted(path.stem for path in lessons.NOTEBOOKS.glob("*.ipynb")) == lessons.NAMES


@every_notebook
def test_pair_has_not_drifted(name):
    source = lessons.NOTEBOOKS / "src" / f"{name}.py"
    notebook = committed(name)
    assert [(c.cell_type, c.source) for c in notebook.cells] == [
        (c.cell_type, c.source) for c in lessons.cells_of(name)
    ], "run `make notebooks`"
    # JupyterLab refuses a pair whose text is not exactly what jupytext would write.
    config = jupytext.config.load_jupytext_config(str(source))
    assert jupytext.writes(notebook, "py:percent", config=config) == source.read_text("utf-8")


@every_run
def test_committed_notebook_reads_without_a_kernel(name):
    notebook = committed(name)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    stills = [output for output in pictures if "explorer" in output.metadata.get("etu_lab", {})]
    assert len(stills) == len(lessons.run(name).explorers)
    assert all(len(output.metadata["image/png"]["alt"]) > 40 for output in pictures)
    assert all(output.output_type != "error" for output in outputs)
    assert "widget-view" not in nbformat.writes(notebook)
    assert "widgets" not in notebook.metadata


@every_notebook
def test_maths_is_of_the_kind_that_github_renders(name):
    for text in prose(name):
        text = re.sub(r"```.*?```|`.*?`", "", text, flags=re.S)
        assert text.count("$") % 2 == 0, text
        assert not re.search(
            r"\\(\(|\[|operatorname|newcommand|begin\{(equation|align)\*?\})", text
        )
        for formula in re.findall(r"\$\$?([^$]+)\$\$?", text):
            assert not re.search(r"<[A-Za-z]", formula), f"{formula} would be read as an HTML tag"


@every_notebook
def test_links_lead_somewhere(name):
    links = [link for text in prose(name) for link in re.findall(r"\]\(([^)#]+)", text)]
    local = [link for link in links if not link.startswith("https://")]
    # Only the notebooks travel with `etu-lab copy`, so a link may not leave their folder.
    assert {link.removesuffix(".ipynb") for link in local} <= set(lessons.NAMES)


def reads_alone(phrase):
    """Whether it says what its number is, and does not stop in the middle."""
    words = re.findall(r"[A-Za-z]\w+", phrase)
    small = {"of", "by", "to", "the", "than", "and", "from", "at", "is"}
    return set(words) - small and phrase.split()[-1] not in small


@every_run
def test_explorers_draw_cleanly_everywhere(name):
    faults = []
    for explorer in lessons.run(name).explorers:
        assert explorer.scene.presets
        for values in lessons.states(explorer):
            _, said = explorer.scene.canvas.render(values)
            assert "**" in said and not re.search(r"\b(nan|inf)\b", said), (values, said)
            assert reads_alone(said.split("**")[1]), f"a slide shows the bold part alone: {said}"
            assert len(said.replace("**", "")) <= 200, f"too long for two lines: {said}"
            faults += [f"{values}: {fault}" for fault in lessons.layout_faults(explorer, values)]
    assert not faults, "\n".join(faults)


@pytest.mark.data
@pytest.mark.slow
@pytest.mark.xdist_group("08_calibration")
def test_lesson_8_draws_cleanly_with_adult():
    if not datasets.available("adult"):
        pytest.skip("Adult is not on this machine: run `etu-lab data`, or set ETU_LAB_DATA.")
    test_explorers_draw_cleanly_everywhere("08_calibration")


@every_run
def test_every_control_changes_the_picture(name):
    for explorer in lessons.run(name).explorers:
        for control, options in ((n, c.values) for n, c in explorer.scene.controls.items()):
            assert any(
                len({explorer.scene.canvas.render(base | {control: v})[0].tobytes() for v in ends})
                > 1
                for base in [explorer.scene.start, *explorer.scene.presets.values()]
                for ends in [(options[0], options[len(options) // 2], options[-1])]
            ), control


@every_run
def test_later_cells_do_not_disturb_earlier_explorers(name):
    lesson = lessons.run(name)
    for explorer, opening in zip(lesson.explorers, lesson.openings, strict=True):
        unchanged = explorer.scene.canvas.render(explorer.scene.start)[0].tobytes() == opening
        assert unchanged, f"a later cell reuses a name that this one needs: {explorer.scene.alt}"


@every_notebook
def test_cells_can_be_run_again_in_any_order(name):
    cells = lessons.cells_of(name)
    assert lessons.shared_names(cells) == []
    clash = [nbformat.v4.new_code_cell(code) for code in ("x_ = 1", "def f_(): x_", "x_ = 2")]
    assert lessons.shared_names(cells + clash) == ["x_"]


@every_run
def test_exercises_tell_unfilled_from_right_from_wrong(name):
    lesson = lessons.run(name)
    checked = [i for i, result in lesson.results.items() if isinstance(result, Verdict)]
    assert len(checked) >= 2 or name not in LESSONS
    for i in checked:
        assert lesson.results[i].status == "not attempted"
        call = lesson.cells[i].source.splitlines()[-1]
        folded = lesson.cells[i + 1].source
        assert "<summary>Hint</summary>" in folded and "<summary>Solution</summary>" in folded
        solution = re.findall(r"```python\n(.*?)```", folded, flags=re.S)[-1]
        verdict = lessons.run_cell(f"{solution}\n{call}", dict(lesson.names))
        assert verdict.status == "correct", verdict

        number = re.match(r'check\("([\d.]+)"', call)[1]
        assert f"Exercise {number}" in lesson.cells[i - 1].source
        assert find(number).mistakes
        for wrong, hint in find(number).mistakes:
            verdict = check(number, wrong)
            assert verdict.status == "not yet" and hint in verdict.message, verdict
        for odd in (-12345, "what", [], lambda *_: -12345, lambda *_: 1 / 0, lambda: 0):
            assert check(number, odd).status == "not yet"


@every_lesson
def test_a_third_of_the_code_is_in_sight_and_only_figures_and_simulations_are_folded(name):
    lines = {True: 0, False: 0}
    for cell in lessons.cells_of(name):
        if cell.cell_type == "code":
            folded = "jupyter" in cell.metadata
            assert not folded or cell.source.startswith(("# Figure", "# Simulation"))
            tree = ast.parse(cell.source)
            calls = (node for node in ast.walk(tree) if isinstance(node, ast.keyword))
            words = sum(k.end_lineno - k.lineno + 1 for k in calls if k.arg in ("predict", "alt"))
            lines[folded] += len(re.findall(r"(?m)^ *[^#\s]", cell.source)) - words
    assert lines[False] / sum(lines.values()) >= 1 / 3, lines


@every_lesson
def test_the_first_exercise_comes_before_the_lessons_last_figure(name):
    cells = [cell.source for cell in lessons.cells_of(name)]
    first = next(i for i, text in enumerate(cells) if "### Exercise" in text)
    assert any(text.startswith("# Figure") for text in cells[first:])


@every_lesson
def test_working_out_the_first_exercise_does_not_break_the_cells_after_it(name):
    code = [cell.source for cell in lessons.cells_of(name) if cell.cell_type == "code"]
    first = next(i for i, text in enumerate(code) if "\ncheck(" in text)
    at_risk = set("tp fp fn tn f1 accuracy precision recall eta u v p n k a y alpha".split())  # noqa: SIM905
    for text in code[first + 1 :]:
        top = symtable.symtable(text, "cell", "exec")
        at_risk -= {symbol.get_name() for symbol in top.get_symbols() if symbol.is_assigned()}
        assert not at_risk & globals_read(top), text


def words_in_sight(text):
    unseen = r"(?s)<details>(?!<summary>What to).*?</details>|\$\$.*?\$\$|\]\(.*?\)"
    return len(re.findall(r"\S*\w\S*", re.sub(unseen, "", text)))


def minutes_by_the_start_pages_rule(name):
    words, explorer, exercise = stated.of("00").read(
        "a minute for every {} words, {} minutes for each interactive figure, and {} for each"
    )
    text, cells = "\n".join(prose(name)), lessons.cells_of(name)
    explorers = sum("explore(" in cell.source for cell in cells if cell.cell_type == "code")
    longer = re.findall(r"### Exercise .*\s+(?:\*About (\w+) minutes)?", text)
    exercises = sum(stated.WORDS.get(word, exercise) for word in longer)
    return 5 * round((words_in_sight(text) / words + explorer * explorers + exercises) / 5)


@every_lesson
def test_the_stated_time_follows_the_rule(name):
    assert f"*About {minutes_by_the_start_pages_rule(name)} minutes" in prose(name)[0]


@every_lesson
def test_a_lesson_is_short_and_has_its_parts(name):
    text = "\n".join(prose(name))
    assert words_in_sight(text) < 2000 and "(glossary.ipynb)" in prose(name)[0]
    assert "*About ten minutes.*" in text and "## Remember" in text


@every_run
def test_no_answer_is_in_sight_under_a_prediction(name):
    lesson = lessons.run(name)
    asked = [i for i, r in lesson.results.items() if isinstance(r, Explorer) and r.scene.predict]
    assert len(asked) >= (name in LESSONS)
    for i in asked if name not in ("talk", "one_class") else []:
        assert lesson.cells[i + 1].source.startswith("<details><summary>What to notice</summary>")


@every_notebook
def test_links_to_a_section_find_its_heading(name):
    for page, section in re.findall(r"\]\((\w*)(?:\.ipynb)?#([^)]+)\)", "\n".join(prose(name))):
        assert f"# {section.replace('-', ' ')}\n" in "\n".join(prose(page or name))


def test_the_right_answer_has_no_favourite_place():
    places = []
    for name in LESSONS:
        code = "\n".join(c.source for c in lessons.cells_of(name) if c.cell_type == "code")
        for call in ast.walk(ast.parse(code)):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Predict":
                [answer] = (word.value.value for word in call.keywords if word.arg == "answer")
                places.append(list(ast.literal_eval(call.args[1])).index(answer))
    assert all(0.2 < places.count(place) / len(places) < 0.45 for place in range(3))


def test_the_glossary_points_to_lessons_that_use_the_word():
    words = prose("glossary")[0].partition("## Symbols")[0]
    entries = re.findall(r"(?m)^\| (.*?) \| .* \| (\[.*) \|$", words)
    absent = [
        (word, name)
        for word, links in entries
        for name in re.findall(r"\((\w+)\.ipynb", links)
        # The first six letters of each part, so that "regularised" counts for "regularisation".
        if not all(
            part[:6] in " ".join(cell.source for cell in lessons.cells_of(name)).lower()
            for part in re.findall(r"\w+", word.split(",")[0].lower())
        )
    ]
    assert len(entries) > 50 and absent == []
