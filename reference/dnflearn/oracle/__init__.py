"""Black boxes, and the query layer through which the engine asks them."""
