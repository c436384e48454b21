"""Synthetic German. Names are put together from syllables, and the same stems serve several classes."""

from nerboard.demo.grammar import Grammar, slots

GERMAN = Grammar(
    "germeval",
    slots(
        stem="Alt|Birk|Dorn|Eich|Falk|Gries|Hasel|Kalt|Lind|Moos|Nord|Ried|Stein|Tann|Ulm|Wolf|Erl|Rosen",
        town="{stem}{ending}",
        ending="ach|berg|brück|dorf|feld|hausen|heim|stadt|tal|bach",
        given="Al{tail}|Ber{tail}|Hed{tail}|Ger{tail}|Ot{tail}|Sig{tail}|Wal{tail}",
        tail="mar|wig|linde|bert|traud|win",
        family="{stem}mann|{stem}ner|{stem}hofer|{town}",
        person="[PER {given} {family}]|[PER {given} {family}]|[PER {family}]|[PER {given} von [LOC {town}]]",
        place="[LOC {town}]|[LOC {town}]|[LOC Bad {town}]|[LOC [LOCderiv {town}er] Moor]",
        group="[ORG SV [LOC {town}]]|[ORG {stem}werk AG]|[ORG [PER {family}] Verlag]|[ORG {town}]"
        "|[ORG [LOCderiv {town}er] Kreisblatt]|[ORG {stem}tec]",
        work="[OTH Der {stem}könig]|[OTH Nacht über [LOC {town}]]|[OTH {stem}saga]",
        who="{person}|{person}|{person}|{group}|die [LOCderiv {town}er] Feuerwehr"
        "|der [ORGpart {stem}tec-Chef]|die [PERpart {family}-Biografin]|der Gemeinderat|eine Sprecherin",
        when="Am Montag|Gestern|Im Herbst|Nach der Wahl|Vor zwei Jahren|Kurz darauf|Trotz des Regens",
        thing="den Neubau|die Pläne|das [LOCpart {town}-Gutachten]|die [PERderiv {family}sche] Sammlung"
        "|das [OTHpart {stem}saga-Festival]|den [ORGderiv {stem}tecianischen] Entwurf|den Haushalt",
        judged="lobte|kritisierte|besichtigte|verteidigte|erwähnte",
        sentence="{when} {judged} {who} {thing} ."
        "|{when} {judged} {who} in {place} {thing} ."
        "|{when} reiste {person} von {place} nach {place} ."
        "|{when} wechselte {person} zu {group} ."
        "|{person} las in {place} aus „ {work} “ ."
        "|Laut {group} {judged} {who} {thing} ."
        "|Mit {work} wurde {person} weit über {place} hinaus bekannt ."
        "|{when} sprach {who} lange über {who} ."
        "|{when} blieb die Straße für den Verkehr gesperrt .",
    ),
)
