"""Refit the excess volume and the miscibility of blends to mixtures.csv."""

from molgauge import Registry
from recipes.blends import excess, miscibility
from recipes.blends.rows import Measured, read_mixtures
from recipes.shipping import arguments

if __name__ == "__main__":
    mixtures = read_mixtures(arguments(__doc__).data)
    miscibility.fit(miscibility.read_pairs(mixtures)).ship()
    fitted = excess.calibrated(Measured.of(mixtures, Registry.installed()))
    fitted.ship()
    print(f"{len(fitted.keys)} pairs of {len(fitted.liquids)} liquids")
