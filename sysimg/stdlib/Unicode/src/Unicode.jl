# The public face of `Base.Unicode`.

"`Unicode` normalises strings and divides them into graphemes."
module Unicode

import Base.Unicode: graphemes, isequal_normalized, normalize, isassigned, julia_chartransform

export graphemes, isequal_normalized
public normalize, isassigned, julia_chartransform

end
