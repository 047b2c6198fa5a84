"""Asking the page what it shows."""


def views(page, expression):
    return page.evaluate(
        f"() => {{ const {{ state, map, flow }} = document.getElementById('views').views; return {expression}; }}"
    )


def field(page, name):
    return page.locator(f"#panel dt:text-is('{name}') + dd")


def on_screen(page, snapshot):
    """Where the map draws a snapshot, given as an expression."""
    box = page.locator("#map .stage").bounding_box()
    x, y = views(page, f"map.viewport.project(({snapshot}).shownAt)")
    return box["x"] + x, box["y"] + y


def find(page, name):
    page.get_by_label("Find a student").fill(name)
    page.get_by_label("Find a student").press("Enter")
