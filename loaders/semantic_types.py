"""The semantic types of the UMLS Semantic Network, and the kind that each gives a concept."""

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
