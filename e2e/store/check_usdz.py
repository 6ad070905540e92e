"""Runs every validator of Pixar's USD library on a USDZ file, and prints its findings and its extent as JSON."""

import json
import sys

from pxr import Usd, UsdGeom, UsdValidation


def main(path: str) -> None:
    stage = Usd.Stage.Open(path)
    context = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    cache = UsdGeom.BBoxCache(Usd.TimeCode.Default(), [UsdGeom.Tokens.default_])
    extent = cache.ComputeWorldBound(stage.GetDefaultPrim()).ComputeAlignedRange().GetSize()
    meters_per_unit = UsdGeom.GetStageMetersPerUnit(stage)
    findings = [error.GetErrorAsString() for error in context.Validate(stage)]
    print(json.dumps({"findings": findings, "extent_cm": [round(side * meters_per_unit * 100) for side in extent]}))


if __name__ == "__main__":
    main(sys.argv[1])
