def verdicts(done):
    return {line[:13].strip(): line[13:] for line in done.stdout.splitlines()}


def test_each_fault_comes_with_its_cure(pactref, tmp_path):
    options = ("--camera", tmp_path / "none.mp4", "--microphone=no-such-microphone")
    found = verdicts(pactref("doctor", *options, status=1))
    assert [found[name][:2] for name in ("ROS", "model", "calibration", "arm")] == ["ok"] * 4
    assert found["microphone"].startswith("MEND")
    assert "pactref fetch speech" in found["speech model"]
    assert "--camera" in found["camera"]


def test_it_takes_the_options_of_a_run(pactref):
    found = verdicts(pactref("doctor", "--camera", "sim", "--speech", "text"))
    assert "typed" in found["speech model"]


def test_it_looks_through_the_camera_and_reads_the_users_parameters(pactref, real_data, tmp_path):
    params = tmp_path / "mine.yaml"
    params.write_text("/**:\n  ros__parameters:\n    lang: en\n")
    photo = real_data / "photos" / "pentocv-12.jpg"
    options = ("--camera", photo, "--params", params, "--microphone=no-such-microphone")
    found = verdicts(pactref("doctor", *options, status=1))
    assert "12 pieces" in found["camera"]
    assert found["model"].endswith("in en")
