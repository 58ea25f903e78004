"""The steps of the tiny models that Kaldi's programs do, and the files that they read."""

import math
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

SILENCE = 1  # the phone's id
PAUSE = "<pause>"  # a silence that a transcript insists on
POSITIONS = {"B": "begin", "E": "end", "I": "internal", "S": "singleton"}
SUBSAMPLING = 3  # frames of 10 ms to one output, as Vosk expects
CEPSTRA = 13
_BETWEEN = 1  # the lexicon's state between two words

# Without dither, the same audio always gives the same result.
MFCC_CONF = ["--use-energy=false", f"--num-ceps={CEPSTRA}", "--allow-upsample=true", "--dither=0"]
MODEL_CONF = [
    "--min-active=200",
    "--max-active=3000",
    "--beam=13",
    "--lattice-beam=4",
    "--acoustic-scale=1.0",
    f"--frame-subsampling-factor={SUBSAMPLING}",
    f"--endpoint.silence-phones={SILENCE}",
    "--endpoint.rule2.min-trailing-silence=0.5",
    "--endpoint.rule3.min-trailing-silence=0.75",
    "--endpoint.rule4.min-trailing-silence=1.0",
]


class Recipe:
    """Works in the folder `work`, and leaves the model in its subfolder `model`."""

    def __init__(self, prefix: Path, work: Path, lexicon: dict[str, tuple[str, ...]]) -> None:
        self._work = work
        self._lexicon = lexicon
        self._environment = os.environ | {
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": f"{prefix}/lib/fst:{prefix}/lib",
        }
        self._phonemes = sorted({phoneme for spoken in lexicon.values() for phoneme in spoken})
        placed = [(phoneme, position) for phoneme in self._phonemes for position in POSITIONS]
        self._phones = {phone: number for number, phone in enumerate(placed, SILENCE + 1)}
        self._words = {word: number for number, word in enumerate(lexicon, 1)}
        self._backoff = SILENCE + len(self._phones) + 1  # the first disambiguation symbol

    def align(self, sentences: dict[Path, list[str]]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each recording's MFCCs, and the phoneme that a monophone GMM puts at each output."""
        self._write("model/conf/mfcc.conf", MFCC_CONF)
        self._write("wav.scp", (f"{wav.stem} {wav}" for wav in sentences))
        ids = self._words | {PAUSE: len(self._words) + 1}
        self._write("text", (_line(wav.stem, *map(ids.get, ws)) for wav, ws in sentences.items()))
        pause = _line(_BETWEEN, _BETWEEN, SILENCE, ids[PAUSE])
        self._write("L.txt", [*self._lexicon_arcs(disambiguate=False), pause])
        self._write_topology()
        self._run("""
            fstcompile L.txt | fstarcsort --sort_type=olabel > L.fst
            compute-mfcc-feats --config=model/conf/mfcc.conf scp:wav.scp ark,t:mfcc.txt
            add-deltas ark:mfcc.txt ark:- | subsample-feats --n=3 ark:- ark:feats
            gmm-init-mono --shared-phones=sets --train-feats=ark:feats topo 39 gmm tree
            compile-train-graphs tree gmm L.fst ark:text ark:graphs
            align-equal-compiled ark:graphs ark:feats ark:ali
            for pass in $(seq 16); do
                gmm-acc-stats-ali gmm ark:feats ark:ali acc
                gmm-est --update-flags=mvw --min-gaussian-occupancy=3 \
                    --mix-up=$((30 + pass * 20)) gmm acc gmm
                gmm-align-compiled --acoustic-scale=0.1 --self-loop-scale=0.1 --beam=10 \
                    --retry-beam=40 gmm ark:graphs ark:feats ark:ali
            done
            ali-to-pdf gmm ark:ali ark,t:pdf.txt
        """)
        matrices = (matrix.split("[") for matrix in self._read("mfcc.txt").split("]")[:-1])
        mfccs = {name.strip(): np.array(values.split(), "f") for name, values in matrices}
        rows = map(str.split, self._read("pdf.txt").splitlines())
        return [(mfccs[name].reshape(-1, CEPSTRA), np.array(pdfs, int)) for name, *pdfs in rows]

    def write_network(self, layers: Sequence[np.ndarray], offsets: Iterable[int]) -> None:
        """A layer has a row for each output: its weights, then its bias."""
        config = [f"input-node name=input dim={CEPSTRA}"]
        source = f"Append({','.join(f'Offset(input,{offset})' for offset in offsets)})"
        for n, layer in enumerate(layers):
            self._write(f"affine{n}.mat", ["[", *(_line(*row) for row in layer), "]"])
            kind = "LogSoftmax" if layer is layers[-1] else "RectifiedLinear"
            config += [
                f"component name=affine{n} type=AffineComponent matrix=affine{n}.mat",
                f"component-node name=affine{n} component=affine{n} input={source}",
                f"component name=out{n} type={kind}Component dim={len(layer)}",
                f"component-node name=out{n} component=out{n} input=affine{n}",
            ]
            source = f"out{n}"
        self._write("network.conf", [*config, f"output-node name=output input={source}"])
        self._write("model/conf/model.conf", MODEL_CONF)
        self._run("""
            mkdir -p model/am
            nnet3-init network.conf network.raw
            nnet3-am-init gmm network.raw model/am/final.mdl
        """)

    def write_graph(self) -> None:
        """A loop over all words, as a look-ahead graph so that run-time grammars work."""
        boundaries = (_line(n, POSITIONS[position]) for (_, position), n in self._phones.items())
        self._write("model/graph/phones/word_boundary.int", [f"{SILENCE} nonword", *boundaries])
        self._write("Ld.txt", self._lexicon_arcs(disambiguate=True))
        self._write("disambig.int", [str(self._backoff), str(self._backoff + 1)])
        self._run("""
            tids=model/graph/disambig_tid.int
            fstcompile Ld.txt | fstarcsort --sort_type=olabel | fstdeterminizestar |
                fstcomposecontext --context-size=1 --central-position=0 \
                    --read-disambig-syms=disambig.int --write-disambig-syms=unused.int ilabels |
                fstarcsort --sort_type=ilabel > CL.fst
            make-h-transducer --disambig-syms-out=$tids --transition-scale=1 ilabels tree gmm H.fst
            fsttablecompose H.fst CL.fst | fstdeterminizestar |
                add-self-loops --disambig-syms=$tids --self-loop-scale=1 --reorder=true gmm |
                fstarcsort --sort_type=olabel |
                fstconvert --fst_type=olabel_lookahead --save_relabel_opairs=relabel \
                > model/graph/HCLr.fst
        """)
        relabelled = dict(map(str.split, self._read("relabel").splitlines()))
        labels = {word: relabelled[str(number)] for word, number in self._words.items()}
        self._write("model/graph/words.txt", ["<eps> 0", *(_line(*row) for row in labels.items())])
        cost = math.log(len(labels))
        self._write("G.txt", [*(_line(0, 0, n, n, cost) for n in labels.values()), "0"])
        self._run("""
            fstcompile G.txt | fstarcsort --sort_type=ilabel |
                fstconvert --fst_type=const > model/graph/Gr.fst
        """)

    def _lexicon_arcs(self, disambiguate: bool) -> list[str]:
        """Phones in, words out, with an even chance of silence before each word."""
        start, between, pause, unused = 0, _BETWEEN, 2, 3
        even = math.log(2)
        arcs = [_line(start, state, 0, 0, even) for state in (between, pause)]
        arcs.append(_line(pause, between, SILENCE, 0))
        if disambiguate:
            arcs.append(_line(between, between, self._backoff, len(self._words) + 1))
        for word, spoken in self._lexicon.items():
            positions = "S" if len(spoken) == 1 else "B" + "I" * (len(spoken) - 2) + "E"
            phones = [self._phones[phone] for phone in zip(spoken, positions, strict=True)]
            if disambiguate:
                phones.append(self._backoff + 1)
            state, output = between, self._words[word]
            for phone in phones[:-1]:
                arcs.append(_line(state, unused, phone, output))
                state, output, unused = unused, 0, unused + 1
            arcs += [_line(state, end, phones[-1], output, even) for end in (between, pause)]
        return [*arcs, str(between)]

    def _write_topology(self) -> None:
        """One state a phone, shared by its four positions in a word."""
        self._write(
            "topo",
            [
                "<Topology> <TopologyEntry>",
                _line("<ForPhones>", SILENCE, *self._phones.values(), "</ForPhones>"),
                "<State> 0 <PdfClass> 0 <Transition> 0 0.5 <Transition> 1 0.5 </State>",
                "<State> 1 </State> </TopologyEntry> </Topology>",
            ],
        )
        shared = (_line(*(self._phones[p, at] for at in POSITIONS)) for p in self._phonemes)
        self._write("sets", [str(SILENCE), *shared])

    def _run(self, commands: str) -> None:
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", commands],
            cwd=self._work,
            env=self._environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise SystemExit(f"Kaldi failed:\n{done.stderr[-1500:]}")

    def _read(self, name: str) -> str:
        return (self._work / name).read_text("utf-8")

    def _write(self, name: str, lines: Iterable[str]) -> None:
        path = self._work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n", "utf-8")


def _line(*fields: object) -> str:
    return " ".join(map(str, fields))
