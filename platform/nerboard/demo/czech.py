"""Synthetic Czech. Names are put together from syllables, and the same stems serve several classes."""

from nerboard.demo.grammar import Grammar, slots

CZECH = Grammar(
    "cnec2",
    slots(
        stem="Bor|Březn|Dub|Habr|Jedl|Kamen|Lip|Mokr|Olš|Rybn|Skal|Topol|Vrb|Zvon|Chlum|Javor",
        town="{stem}ov|{stem}ín|{stem}any|{stem}ice",
        in_town="{stem}ově|{stem}íně|{stem}anech|{stem}icích",
        given="Bo{tail}|Do{tail}|Ja{tail}|Lu{tail}|Ra{tail}|Vla{tail}",
        tail="mír|slav|dek|boš|něk",
        family="{stem}ák|{stem}ek|{stem}ský|{stem}ín",
        person="[P [pf {given}] [ps {family}]]|[P [pf {given}] [ps {family}]]|[ps {family}]"
        "|[P [pd Ing .] [pf {given}] [ps {family}]]",
        place="v [gu {in_town}]|v [gu {in_town}]|v ulici [gs {stem}ová]|u řeky [gh {stem}ava]"
        "|v kraji [gr {stem}sko]",
        group="[if {stem}ex]|[if Pivovar [gu {town}]]|[ic Sokol [gu {town}]]|[io Městský úřad [gu {town}]]"
        "|[mn {stem}ský deník]|[ic Spolek [P [pf {given}] [ps {family}]]]",
        work="[oa Noc v [gu {in_town}]]|[oa {stem}ové údolí]|[op {stem}omat]",
        day="2|7|11|16|23|28",
        month="ledna|března|května|srpna|října",
        year="1924|1957|1968|1989|1996|2003",
        when="Dne [T [td {day} .] [tm {month}] [ty {year}]]|V roce [ty {year}]|Včera|Po volbách"
        "|Ráno v [th {day}] hodin",
        who="{person}|{person}|{group}|starosta|trenér {person}",
        judged="pochválil|odmítl|představil|podpořil|zmínil",
        thing="nový most|rozpočet|návrh za [nc {day}] milionů [om korun]|projekt {work}|opravu školy",
        sentence="{when} {judged} {who} {thing} ."
        "|{when} {judged} {who} {place} {thing} ."
        "|{person} se narodil {place} a pracoval pro {group} ."
        "|{group} včera {place} {judged} {thing} ."
        "|Knihu {work} napsal {person} , když mu bylo [na {day}] let ."
        "|{when} byla silnice {place} uzavřena ."
        "|O tom , co bude dál , se zatím nerozhodlo .",
    ),
)
