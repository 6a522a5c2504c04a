"""Grows one model's trees with LightGBM, from the matrix in the current folder, and writes FOLD/NAME.txt."""
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import lightgbm
import numpy
from scipy.sparse import csr_matrix

name, (classes, trees, leaves, folds) = sys.argv[1], map(int, sys.argv[2:])
common, ends, indexes, answers, fold_of = (numpy.fromfile(f, "<i4") for f in ("common", "ends", "indexes", "answers", "folds"))
values, weights = (numpy.fromfile(f, "<f4") for f in ("values", "weights"))
signs = numpy.array(Path("names").read_text("utf-8").split("\n"), object)[common > 0]
matrix = csr_matrix((values, indexes, numpy.append(0, ends)))[:, common > 0]
options = dict(
    objective="binary" if classes == 1 else "multiclass", num_class=classes, num_leaves=leaves, learning_rate=16 / trees,
    min_data_in_leaf=10, min_sum_hessian_in_leaf=0.3, lambda_l2=5, feature_fraction_bynode=0.2, max_bin=31,
    num_threads=1, deterministic=True, force_row_wise=True, seed=1, verbosity=-1,
)


def nodes(node, used):
    if "split_feature" not in node:
        return [f"{node['leaf_value']:.3g}"]
    column = used.setdefault(node["split_feature"], len(used))
    split = f"{column}>{round(node['threshold'], 9):.6g}={node['internal_value']:.2g}"
    return [split] + nodes(node["left_child"], used) + nodes(node["right_child"], used)


def grow(fold):
    rows = fold_of != fold
    data = lightgbm.Dataset(matrix[rows], answers[rows], weight=weights[rows], params=options)
    used = {}
    grown = lightgbm.train(options, data, trees).dump_model()["tree_info"]
    lines = ["\t".join(["tree"] + nodes(tree["tree_structure"], used)) for tree in grown]
    lines = [f"classes\t{classes}"] + [f"sign\t{signs[column]}".rstrip("\t") for column in used] + lines
    Path(str(fold), name + ".txt").write_text("\n".join(lines) + "\n", "utf-8")


with ThreadPoolExecutor(cpu_count()) as pool:
    list(pool.map(grow, range(folds, -1, -1)))
