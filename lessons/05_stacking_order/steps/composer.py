from callnext.chain import wrap


def stack(layers, model):
    call_next = model
    for layer in layers:
        call_next = wrap(layer, call_next)
    return call_next
