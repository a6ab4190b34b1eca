from benchmarks.frames import drag_result, open_window


def run():
    yield drag_result("Drag Safe Height", open_window())
