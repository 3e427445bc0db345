"""The initial lexicon: Tables 5 and 6 of Bispo (2018).

Table 5 is the Comunica Que Muda project's; Table 6 is Bispo's own, drawing on Hatebase. The last
entry for age is cut off in print and is left out.
"""

from typing import Any

from django.db import migrations

EXPRESSIONS = {
    "appearance": "narigudo / seu + gordo / gordo fazendo gordice / cabelo ruim / cabelo de bombril",
    "class": "bolsa esmola / pobraiada / parece favelado / favelado é foda / coisa de favelado",
    "disability": "retardado mental / tem down / alejado / demente / leproso / aidético",
    "lgbt": "boiola / baitola / gay + desperdício / cara de travesco / voz de travesco",
    "misogyny": "feminazi / feminista mal comida / odeio vagabunda / vadia vagabunda / tudo vagabunda / vai lavar louça / mal comida",
    "politics": "comunista safado / coxinha fascista / comunista + ladrão / bolsa esmola / bolsa + compra votos / petista vagabundo",
    "age": "velho asilo / não tenho idade / adolescente preguiçoso / adolescente chato",
    "racism": "cabelo ruim / cabelo de bombril / não sou tuas nega / preto é foda / nego é foda / caboclo / mestiço / volta para a senzala / carcamano",
    "religion": "crente do rabo quente / crente do cu quente / odeio crente / sem Deus no coração / muçulmano bomba",
    "xenophobia": "árabe + bomba / muçulmano + bomba / japonês é tudo igual / volta pra sua terra / caiçara folgado / nordestino burro / sotaque ridículo / sotaque lixo / nordeste lixo / nada contra o nordeste / nada contra nordestino / nordeste não tem água / sotaque de viado / nordestino viado",
}  # fmt: skip


def fill(apps: Any, schema_editor: Any) -> None:
    expression = apps.get_model("corpus", "Expression")
    expression.objects.bulk_create(
        expression(text=text, kind=kind)
        for kind, texts in EXPRESSIONS.items()
        for text in texts.split(" / ")
    )


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
