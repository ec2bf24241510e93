import subprocess
import sys

import numpy as np
from PIL import Image, ImageFilter

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.polling import LONG_TIMEOUT_S


def test_glyphs_have_no_texture_bleeding(desktop, tmp_path):
    """Every non-white pixel of the rendered letters is adjacent to a glyph.

    Bleeding affects only glyphs at the font texture's edge, and earlier text determines which those are.
    """
    command = [sys.executable, "-m", "tests.support.programs.render_glyphs", tmp_path]
    subprocess.run(command, env=desktop.environment, cwd=ROOT_DIRECTORY, timeout=LONG_TIMEOUT_S, check=True)
    image = Image.open(tmp_path / "specimen.png").convert("L").crop((2, 2, 1278, 718))
    non_white_mask = np.asarray(image) < 235
    near_glyph_mask = np.asarray(image.filter(ImageFilter.MinFilter(5))) < 80
    assert non_white_mask.sum() > 30_000
    assert (non_white_mask & ~near_glyph_mask).sum() == 0
