def test_the_sliders_stay_open_while_they_change_and_the_button_counts_those_on(visit):
    visitor = visit("/knn?data=moons&k=5").press("Harder data")
    visitor.slide("Useless features", "ArrowRight").slide("Stretch x", "End")
    visitor.until(lambda scene: (scene.useless, scene.stretch) == (1, 100))
    visitor.sees("2 on")
    visitor.sees("Shown for ★")
    assert visitor.plot("gd.layout.xaxis.range") == [-360, 360]
