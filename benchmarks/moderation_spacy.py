"""The paper's tagger, for moderation_spans.py. It runs in an environment that has spaCy.

Thirty epochs and a dropout of 0.3, as in OLID-BR's model. Reads [lessons, texts] as JSON, and
prints [the spans of each text, CPU seconds].
"""

import json
import random
import sys
import time

import spacy
from spacy.training import Example
from thinc.api import compounding

lessons, texts = json.load(sys.stdin)
spacy.util.fix_random_seed(0)
pipeline = spacy.blank("pt")
pipeline.add_pipe("ner")
examples = []
for text, spans in lessons:
    answer = pipeline.make_doc(text)
    found = [answer.char_span(start, end, "TOXIC", alignment_mode="expand") for start, end in spans]
    answer.ents = spacy.util.filter_spans(found)
    examples.append(Example(pipeline.make_doc(text), answer))
optimiser = pipeline.initialize(lambda: examples)
for _ in range(30):
    random.shuffle(examples)
    for batch in spacy.util.minibatch(examples, compounding(16.0, 32.0, 1.01)):
        pipeline.update(batch, drop=0.3, sgd=optimiser)
spans = [[(each.start_char, each.end_char) for each in doc.ents] for doc in pipeline.pipe(texts)]
print(json.dumps([spans, time.process_time()]))
