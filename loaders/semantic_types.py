"""The semantic types of the UMLS Semantic Network, their groups, and the kind that each gives a concept."""

from typing import NamedTuple

from loaders.records import Kind

# Each type's abbreviation and number. A concept with several types takes the first kind that fits.
_TYPES = {
    Kind.GENE: "gngm028",
    Kind.DISEASE: "cgab019 acab020 inpo037 patf046 dsyn047 mobd048 comd049 emod050 sosy184 anab190 neop191",
    Kind.PROTEIN: "aapp116 enzy126 rcpt192",
    Kind.CHEMICAL: """chem103 chvs104 orch109 nnon114 chvf120 phsu121 bodm122 bacs123 horm125 vita127 imft129 irda130
        hops131 antb195 elii196 inch197 clnd200""",
    Kind.ANATOMY: "anst017 emst018 ffas021 bdsy022 bpoc023 tisu024 cell025 celc026 blor029 bsoj030 bdsu031",
    Kind.ORGANISM: """orgm001 plnt002 fngs004 virs005 bact007 anim008 vtbt010 amph011 bird012 fish013 rept014 mamm015
        humn016 arch194 euka204""",
    Kind.PROCESS: "biof038 phsf039 orgf040 menp041 ortf042 celf043 moft044 genf045 bhvr053 socb054 inbe055 npop070",
    Kind.OTHER: """orga032 fndg033 lbtr034 evnt051 acty052 dora056 ocac057 hlca058 lbpr059 diap060 topp061 resa062
        mbrt063 gora064 edac065 mcha066 phpr067 hcpp068 eehu069 enty071 phob072 mnob073 medd074 resd075
        cnce077 idcn078 tmco079 qlco080 qnco081 spco082 geoa083 mosq085 nusq086 amas087 crbs088 rnlw089
        ocdi090 bmod091 orgt092 hcro093 pros094 shro095 grup096 prog097 popg098 famg099 aggp100 podg101
        grpa102 sbst167 food168 ftcn169 inpr170 lang171 clas185 clna201 drdd203""",
}


class SemanticType(NamedTuple):
    type: str  # such as T047
    abbreviation: str  # such as dsyn, in SemMedDB
    kind: str
    precedence: int


SEMANTIC_TYPES = [
    SemanticType(f"T{entry[4:]}", entry[:4], kind.value, precedence)
    for precedence, (kind, entries) in enumerate(_TYPES.items())
    for entry in entries.split()
]

_GROUPS = {
    "ACTI": "51-57 64 66",
    "ANAT": "17-18 21-26 29-31",
    "CHEM": "103-104 109 114 116 120-123 125-127 129-131 192 195-197 200",
    "CONC": "77-82 89 102 169-171 185",
    "DEVI": "74-75 203",
    "DISO": "19-20 33 37 46-50 184 190-191",
    "GENE": "28 85-88",
    "GEOG": "83",
    "LIVB": "1-2 4-5 7-8 10-16 96-101 194 204",
    "OBJC": "71-73 167-168",
    "OCCU": "90-91",
    "ORGA": "92-95",
    "PHEN": "34 38 67-70",
    "PHYS": "32 39-45 201",
    "PROC": "58-63 65",
}
SEMANTIC_GROUPS = {
    group: {
        f"T{number:03}"
        for span in spans.split()
        for number in range(int(span.split("-")[0]), int(span.split("-")[-1]) + 1)
    }
    for group, spans in _GROUPS.items()
}
