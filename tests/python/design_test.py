import numpy as np
import pytest
import scipy.optimize
import stencilsim

PULSE = {"type": "gaussian", "wavelength": "1 um"}
MIRROR = {
    "model": "fdtd",
    "precision": "float64",
    "grid": {"size": ["4 um", "25 nm"], "spacing": "25 nm"},
    "boundary": {"x": "pml", "y": "periodic"},
    "materials": {"glass": {"index": 2}},
    "design": {"min": ["1.5 um", 0], "max": ["1.625 um", "25 nm"], "materials": ["vacuum", "glass"], "maximize": "in.backward"},
    "sources": [{"type": "plane-wave", "from": ["0.8 um", 0], "to": ["0.8 um", "25 nm"], "direction": "+x", "waveform": PULSE}],
    "monitors": [
        {"name": "in", "type": "port", "from": ["1 um", 0], "to": ["1 um", "25 nm"], "wavelengths": "1 um", "relative_to": "in"}
    ],
    "time": {"end": "300 fs"},
}


@pytest.fixture
def design():
    return stencilsim.Design(MIRROR, device="cpu")


def test_gradient_is_that_of_finite_differences(design):
    density, direction = np.random.default_rng(3).uniform(0.2, 0.8, (2, *design.shape))
    value, gradient = design.value_and_grad(density)
    assert value == design.run(density).summary["objective"]
    above, below = (design.run(density + step * direction).summary["objective"] for step in (1e-4, -1e-4))
    assert np.vdot(gradient, direction) == pytest.approx((above - below) / 2e-4, rel=1e-4)


def test_scipy_finds_the_quarter_wave_layer(design):
    def loss(pixels):
        value, gradient = design.value_and_grad(pixels.reshape(design.shape))
        return -value, -gradient.ravel()

    best = scipy.optimize.minimize(loss, np.full(5, 0.5), jac=True, bounds=[(0, 1)] * 5)
    assert best.x.tolist() == [1] * 5
    assert -best.fun == pytest.approx((3 / 5) ** 2, abs=0.01)


def test_keeps_its_last_call_in_a_folder():
    design = stencilsim.Design(MIRROR, device="cpu", out="out")
    design.value_and_grad(np.full(design.shape, 0.3))
    _, gradient = design.value_and_grad(np.full(design.shape, 0.6))
    np.testing.assert_array_equal(stencilsim.open("out").map("gradient")["gradient"], gradient)


def test_refuses_a_density_of_another_shape_or_range(design):
    assert design.shape == (1, 5)
    with pytest.raises(stencilsim.CaseError, match="shape"):
        design.value_and_grad(np.zeros((5, 1)))
    with pytest.raises(stencilsim.CaseError, match="0 (and|to) 1"):
        design.value_and_grad(np.full((1, 5), 1.5))


def test_refuses_a_case_without_a_design(wave):
    with pytest.raises(stencilsim.CaseError, match="no 'design'"):
        stencilsim.Design(wave, device="cpu")
