from pathlib import Path

from callnext import Agent, compose
from callnext_tutor.course.loading import load

given = load(Path(__file__).parents[3] / "lessons/05_stacking_order/starter.py")
LOG, CACHE = given.LOG, given.CACHE


def stack(model):
    return Agent(compose([given.guard, given.cache], model), middleware=[given.mask, given.audit])
