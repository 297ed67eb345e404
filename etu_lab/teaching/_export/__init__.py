"""`etu-lab export`: notebooks as HTML files whose sliders need no kernel and no network.

`command` is the way in. `run` executes a notebook, in whose kernel `recorder` draws the frames that
`plan` chooses and `tiles` packs. `documents` makes a page or slides of the result.
"""
