# The characters that Tab puts in place of names such as `\alpha`. The names are those of LaTeX and `unicode-math`.

# Each word is a character and then its name.
const NAMED_SYMBOLS = """
αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda μmu νnu ξxi
οomicron πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ϝdigamma ΑAlpha ΒBeta
ΓGamma ΔDelta ΕEpsilon ΖZeta ΗEta ΘTheta ΙIota ΚKappa ΛLambda ΜMu ΝNu ΞXi ΟOmicron ΠPi ΡRho ΣSigma ΤTau ΥUpsilon ΦPhi
ΧChi ΨPsi ΩOmega ℯeuler ℓell ħhbar ℏhslash ℵaleph ℶbeth ℘wp ℜRe ℑIm ıimath ȷjmath ÅAngstrom °degree ∞infty ∂partial
∇nabla ∇del ∅emptyset ∅varnothing ′prime ″pprime ‴ppprime †dagger ‡ddagger ∀forall ∃exists ∄nexists ¬neg ±pm ∓mp
×times ÷div ⋅cdot ∘circ ∗ast ⋆star •bullet √sqrt √surd ∛cbrt ∜fourthroot ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint
⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ⊞boxplus ⊟boxminus ⊠boxtimes ⊡boxdot ⊻xor ⊻veebar ⊼nand ⊼barwedge ⊽nor ∧wedge
∨vee ∩cap ∪cup ⊓sqcap ⊔sqcup ⊎uplus ∖setminus ⋂bigcap ⋃bigcup ⋀bigwedge ⋁bigvee ⨁bigoplus ⨂bigotimes ⋉ltimes ⋊rtimes
⋈bowtie ≀wr ⋄diamond ∔dotplus ∸dotminus ≤le ≤leq ≥ge ≥geq ≠ne ≠neq ≡equiv ≢nequiv ≈approx ≉napprox ∼sim ≁nsim ≃simeq
≅cong ≇ncong ≍asymp ∝propto ≐doteq ≔coloneq ≕eqcolon ≜triangleq ≝eqdef ≟questeq ≪ll ≫gg ≲lesssim ≳gtrsim ≮nless ≯ngtr
≰nleq ≱ngeq ⩽leqslant ⩾geqslant ≺prec ≻succ ⪯preceq ⪰succeq ∈in ∉notin ∋ni ∌nni ⊂subset ⊃supset ⊆subseteq ⊇supseteq
⊄nsubset ⊅nsupset ⊈nsubseteq ⊉nsupseteq ⊊subsetneq ⊋supsetneq ⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq ⊢vdash
⊣dashv ⊧models ⊨vDash ⊤top ⊥bot ⟂perp ∣mid ∤nmid ∥parallel ∦nparallel ∠angle ∴therefore ∵because ∷Colon
⊲vartriangleleft ⊳vartriangleright ←leftarrow →rightarrow →to ↑uparrow ↓downarrow ↔leftrightarrow ↕updownarrow
⇐Leftarrow ⇒Rightarrow ⇑Uparrow ⇓Downarrow ⇔Leftrightarrow ↦mapsto ↤mapsfrom ⟵longleftarrow ⟶longrightarrow
⟷longleftrightarrow ⟸impliedby ⟸Longleftarrow ⟹implies ⟹Longrightarrow ⟺iff ⟺Longleftrightarrow ⟼longmapsto
↩hookleftarrow ↪hookrightarrow ↗nearrow ↘searrow ↙swarrow ↖nwarrow ⇀rightharpoonup ↼leftharpoonup ⇌rightleftharpoons
⇄rightleftarrows ⇝rightsquigarrow ↠twoheadrightarrow ↣rightarrowtail ⟨langle ⟩rangle ⌈lceil ⌉rceil ⌊lfloor ⌋rfloor
⟦llbracket ⟧rrbracket ‖Vert …ldots …dots ⋯cdots ⋮vdots ⋱ddots ·cdotp □square ■blacksquare △bigtriangleup
▽bigtriangledown ◊lozenge ★bigstar ○bigcirc ✓checkmark ♠spadesuit ♡heartsuit ♢diamondsuit ♣clubsuit ♭flat ♮natural
♯sharp §S ¶P ©copyright ®circledR ™trademark £sterling €euro ¥yen –endash —emdash åaa ÅAA æae ÆAE øo ØO œoe ŒOE ßss
ðeth ½1/2 ⅓1/3 ⅔2/3 ¼1/4 ¾3/4 ᵅ^alpha ᵝ^beta ᵞ^gamma ᵟ^delta ᶿ^theta ᵠ^phi ᵡ^chi ᵦ_beta ᵧ_gamma ᵨ_rho ᵩ_phi ᵪ_chi
\u0302hat \u0303tilde \u0304bar \u0305overbar \u0306breve \u0307dot \u0308ddot \u030ccheck \u0301acute \u0300grave
\u030aocirc \u0332underbar \u0338not \u20d7vec
"""

const SCRIPTS = ('^' => ("0123456789+-=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
                         "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ"),
                 '_' => ("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"))

# Unicode's mathematical alphabets: where each starts, and those of its letters that lie elsewhere.
const ALPHABETS = ("bf" => ('𝐀', "", ""), "it" => ('𝐴', "h", "ℎ"), "bi" => ('𝑨', "", ""),
                   "scr" => ('𝒜', "BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"), "frak" => ('𝔄', "CHIRZ", "ℭℌℑℜℨ"),
                   "bb" => ('𝔸', "CHNPQRZ", "ℂℍℕℙℚℝℤ"), "sans" => ('𝖠', "", ""), "tt" => ('𝙰', "", ""))

const SYMBOLS = Dict{String,Char}()

function symbol_table()
    isempty(SYMBOLS) || return SYMBOLS
    for (prefix, (start, letters, exceptions)) in ALPHABETS
        foreach(((i, letter),) -> SYMBOLS[prefix * letter] = start + (i - 1), enumerate(['A':'Z'; 'a':'z']))
        foreach((letter, c) -> SYMBOLS[prefix * letter] = c, letters, exceptions)
    end
    for (mark, (plain, scripted)) in SCRIPTS
        foreach((letter, c) -> SYMBOLS[mark * letter] = c, plain, scripted)
    end
    foreach(word -> SYMBOLS[word[nextind(word, 1):end]] = word[1], split(NAMED_SYMBOLS))
    return SYMBOLS
end

# The text for a name, or `nothing`. A run such as `_12` or `^(n)` is converted as a whole.
function symbol_text(name::AbstractString)
    table = symbol_table()
    haskey(table, name) && return string(table[name])
    is_run = length(name) > 1 && name[1] in "^_" && all(c -> haskey(table, name[1] * c), name[2:end])
    return is_run ? map(c -> table[name[1] * c], name[2:end]) : nothing
end
