import numpy as np
import pytest
from matplotlib import pyplot as plt

from octave_compat import matlab as ml

X = np.array([[1.0], [2.0], [3.0]])
Z = np.array([[-1.0, 0, 2], [1, 3, 5]])


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    ml.close("all")


def legend_names():
    return [text.get_text() for text in ml.gca().get_legend().get_texts()]


def test_a_plot_replaces_the_last_unless_held():
    ml.plot(X)
    ml.plot(X, 2 * X)
    assert len(ml.gca().lines) == 1 and not ml.ishold()
    ml.hold("on")
    ml.plot(X, 3 * X)
    assert len(ml.gca().lines) == 2 and ml.ishold()
    ml.hold()
    ml.line([0, 1], [0, 1])
    assert len(ml.gca().lines) == 3 and not ml.ishold()
    ml.cla()
    assert not ml.gca().lines


def test_line_specs_and_properties():
    first, second = ml.plot(X, X, "k+", X.T, X, "--ro", "LineWidth", 2, "markersize", 7).flat
    assert (first.get_color(), first.get_marker(), first.get_linestyle()) == ("black", "+", "None")
    assert (second.get_color(), second.get_marker(), second.get_linestyle()) == ("red", "o", "--")
    assert (second.get_linewidth(), second.get_markersize(), second.get_markerfacecolor()) == (2, 7, "none")
    ml.set(first, "Color", [0, 0.5, 1], "MarkerFaceColor", "y")
    assert (first.get_color(), first.get_markerfacecolor()) == ((0, 0.5, 1), "yellow")


def test_what_becomes_a_line():
    assert ml.plot([5, 7]).get_xydata().tolist() == [[1, 5], [2, 7]]
    assert ml.plot([1 + 2j, 3j]).get_xydata().tolist() == [[1, 2], [0, 3]]
    assert ml.plot(1, 2, "rx").get_xydata().tolist() == [[1, 2]]
    assert [line.get_ydata().tolist() for line in ml.plot(X, Z).flat] == Z.tolist()
    assert [line.get_ydata().tolist() for line in ml.plot(Z).flat] == Z.T.tolist()
    assert ml.plot([], []).size == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((X, [1, 2]), "lengths must match"), ((X, "Wobble", 2), "Wobble"), ((X, "Color"), "pairs")],
)
def test_bad_plot_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        ml.plot(*arguments)


def test_scales_steps_and_stems():
    for draw, scales in [(ml.semilogx, "log linear"), (ml.semilogy, "linear log"), (ml.loglog, "log log")]:
        draw(X, X)
        assert [ml.gca().get_xscale(), ml.gca().get_yscale()] == scales.split()
    assert ml.stairs(X).get_drawstyle() == "steps-post"
    assert ml.gca().get_xscale() == "linear"
    ml.stem(X)
    assert ml.gca().collections[0].get_segments()[2].tolist() == [[3, 0], [3, 3]]


def test_a_legend_names_lines_and_contours_in_order():
    first = ml.plot(X, X, "k+")
    ml.hold("on")
    ml.contour([1, 2, 3], [1, 2], Z, [0, 0], "LineWidth", 2)
    last = ml.plot(X, X, "r")
    ml.legend("points", "boundary", "line", "Location", "NorthWest")
    assert legend_names() == ["points", "boundary", "line"]
    assert ml.gca().get_legend().legend_handles[1].get_linewidth() == 2
    ml.legend(ml.horzcat(last, first), ml.cell_array(["b", "a"]))
    assert ml.gca().get_legend().legend_handles[0].get_color() == "red"
    ml.legend("off")
    assert not ml.gca().get_legend().get_visible()


def test_labels_show_tex_and_dollars(tmp_path):
    ml.plot(X)
    assert ml.xlabel(r"\theta_0").get_text() == r"$\theta$$_{\mathrm{0}}$"
    assert ml.ylabel("$10,000s and $5", "FontSize", 8).get_text() == r"\$10,000s and \$5"
    assert ml.title(ml.cell_array([r"a_b_c^2 \nonsense", "50%"])).get_text().endswith("\\nonsense\n50%")
    assert ml.text(1, 2, "here").get_position() == (1, 2)
    ml.drawnow()
    ml.saveas(ml.gcf(), str(tmp_path / "plot.png"))
    assert plt.imread(tmp_path / "plot.png").std() > 0


def test_limits_and_modes():
    ml.plot(X)
    ml.axis([0, 4, -1, 5], "square")
    ml.xlim([1, np.inf])
    assert ml.axis().tolist() == [[1, 4, -1, 5]]
    assert ml.gca().get_box_aspect() == 1
    ml.grid("on")
    ml.box("off")
    assert ml.gca().xaxis.get_gridlines()[0].get_visible() and not ml.gca().get_frame_on()


def test_functions_error_bars_areas_and_ticks():
    curve = ml.fplot(lambda x: x**2, [0, 3], "r")
    assert curve.get_ydata() == pytest.approx(curve.get_xdata() ** 2)
    assert ml.errorbar(X, X, X, "o").lines[2][0].get_segments()[2].tolist() == [[3, 0], [3, 6]]
    assert ml.fill(X, X**2, "b").get_facecolor() == (0, 0, 1, 1)
    ml.xticks([1, 2])
    ml.yticks(X)
    assert (ml.gca().get_xticks().tolist(), ml.gca().get_yticks().tolist()) == ([1, 2], [1, 2, 3])


def test_figures_and_subplots():
    assert ml.figure(2) is ml.gcf() is not ml.figure()
    ml.plot(X)
    left, right = ml.subplot(1, 2, 1), ml.subplot(122)
    assert ml.gcf().axes == [left, right]
    assert ml.subplot(1, 2, 1) is left
    ml.clf()
    assert not ml.gcf().axes


def test_an_image_counts_pixels_from_one_and_keeps_its_colours():
    ml.colormap(ml.gray())
    image = ml.imagesc(Z, [-1, 1])
    assert list(image.get_extent()) == [0.5, 3.5, 2.5, 0.5]
    assert image.get_clim() == (-1, 1)
    assert image.get_cmap()(1.0) == (1, 1, 1, 1)
    ml.colormap(ml.jet(4))
    assert image.get_cmap().N == 4
    assert ml.colorbar().mappable is image
    assert ml.ylim().tolist() == [[0.5, 2.5]]


def test_contour_levels():
    assert ml.contour(Z, 2).levels.tolist() == [1, 3]
    assert ml.contour(*ml.meshgrid(X, [1, 2], nargout=2), Z, [0.5, 0.5], "b").levels.tolist() == [0.5]
    assert ml.contourf(Z, [0, 2]).levels.tolist() == [0, 2, 5]


def test_bars_histograms_and_points():
    assert [bar.get_center()[0] for bar in ml.bar(10 * X, X, "r")] == [10, 20, 30]
    ml.hist([1, 1, 2, 4], 3)
    assert [bar.get_height() for bar in ml.gca().patches] == [3, 0, 1]
    assert [bar.get_height() for bar in ml.histogram([1, 1, 2, 4], [0, 2, 4])] == [2, 2]
    assert ml.scatter(X, X, 15, np.eye(3), "filled").get_facecolors()[:, :3].tolist() == np.eye(3).tolist()
    assert ml.scatter(X, X, [], "r").get_edgecolors().tolist() == [[1, 0, 0, 1]]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: ml.surf(X, [1, 2], Z),
        lambda: ml.mesh(Z),
        lambda: ml.plot3(X, X, X),
        lambda: ml.scatter3(X, X, X),
    ],
)
def test_three_dimensional_plots_take_the_place_of_flat_axes(draw):
    ml.plot(X)
    draw()
    ml.shading("interp")
    ml.view(0, 45)
    ml.zlim([0, 9])
    assert ml.zlabel("height").get_text() == "height"
    assert [(axes.name, axes.elev, axes.get_zlim()) for axes in ml.gcf().axes] == [("3d", 45, (0, 9))]
    assert ml.gca().has_data()
    ml.plot(X)
    assert [axes.name for axes in ml.gcf().axes] == ["rectilinear"]
