#include "jitlayers/engine.h"

#include "interpreter/interpreter.h"
#include "interpreter/top_level.h"

namespace juliet {

void install_engine() {
    engine.run = interpret;
    engine.evaluate = evaluate;
    engine.lower_generated = lower_generated;
    engine.return_type = [](Value, World) -> Value { return core.any_type; };
}

void start_compiling(const EngineOptions&) {}

}  // namespace juliet
