"""Synthetic English, Spanish and Dutch under one flat scheme. Events are rare, so a macro mean differs."""

import nerscore
from nerboard.demo.grammar import Grammar, slots

SCHEME = nerscore.scheme_from_values(
    {
        "title": "People, places, groups and events",
        "entities": "flat",
        "classes": ["PER", "LOC", "ORG", "EVENT"],
        "rank_by": "macro",
        "metrics": {
            "macro": {"title": "Macro", "match": "exact", "average": "classes"},
            "micro": {"title": "Micro", "match": "exact"},
        },
    }
)

ENGLISH = Grammar(
    SCHEME,
    slots(
        stem="Ash|Brack|Cal|Dun|Elm|Fern|Hart|Marl|Nether|Oak|Pen|Rush|Thorn|Whit",
        town="{stem}ford|{stem}bury|{stem}wick|{stem}ley",
        given="Ed{tail}|Al{tail}|Os{tail}|Wil{tail}",
        tail="win|mund|bert|ma|ric",
        person="[PER {given} {stem}son]|[PER {given} {town}]|[PER {stem}son]",
        place="[LOC {town}]|[LOC {town}]|[LOC Upper {town}]",
        group="[ORG {town} Rovers]|[ORG {stem}son Mills]|[ORG {stem}tech]",
        event="the market|the vote|the storm|the [EVENT {town} Regatta]",
        when="On Monday|Last spring|Two years ago|Soon after {event}",
        judged="praised|questioned|visited|defended",
        sentence="{when} {person} {judged} {group} ."
        "|{when} {person} moved from {place} to {place} ."
        "|{group} {judged} the plans for {place} before {event} ."
        "|{when} the road to {place} stayed closed .",
    ),
)
SPANISH = Grammar(
    SCHEME,
    slots(
        stem="Alam|Brez|Cerr|Encin|Fresn|Jar|Mor|Nogal|Olm|Pin|Robl|Salc|Tej|Zarz",
        town="{stem}eda|{stem}illo|{stem}ales|{stem}osa",
        given="Ro{tail}|Be{tail}|Ama{tail}|Celi{tail}",
        tail="lia|nio|ndo|na|rio",
        person="[PER {given} {stem}ez]|[PER {given} de {town}]|[PER {stem}ez]",
        place="[LOC {town}]|[LOC {town}]|[LOC {town} del Río]",
        group="[ORG Deportivo {town}]|[ORG Bodegas {stem}ez]|[ORG {stem}asa]",
        event="la cosecha|la votación|la tormenta|la [EVENT Feria de {town}]",
        when="El lunes|En otoño|Hace dos años|Después de {event}",
        judged="elogió|criticó|visitó|defendió",
        sentence="{when} {person} {judged} a {group} ."
        "|{when} {person} viajó de {place} a {place} ."
        "|{group} {judged} las obras de {place} antes de {event} ."
        "|{when} se cerró la carretera de {place} .",
    ),
)
DUTCH = Grammar(
    SCHEME,
    slots(
        stem="Berk|Doorn|Els|Haver|Hulst|Klaver|Molen|Noord|Riet|Steen|Veen|Wilg|Zand|Zwaan",
        town="{stem}dam|{stem}wijk|{stem}hoven|{stem}rade",
        given="Ger{tail}|Wil{tail}|Mar{tail}|Hen{tail}",
        tail="ke|rit|tje|bert|lof",
        person="[PER {given} {stem}stra]|[PER {given} van {town}]|[PER {stem}stra]",
        place="[LOC {town}]|[LOC {town}]|[LOC {town} aan Zee]",
        group="[ORG VV {town}]|[ORG Rederij {stem}stra]|[ORG {stem}bank]",
        event="de markt|de stemming|de storm|de [EVENT Ronde van {town}]",
        when="Op maandag|In de herfst|Twee jaar geleden|Kort na {event}",
        judged="prees|bekritiseerde|bezocht|verdedigde",
        sentence="{when} {judged} {person} {group} ."
        "|{when} reisde {person} van {place} naar {place} ."
        "|{group} {judged} voor {event} de plannen van {place} ."
        "|{when} bleef de weg naar {place} dicht .",
    ),
)
