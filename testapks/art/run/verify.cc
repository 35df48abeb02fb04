// A plugin that turns ART's verifiers on. artrun starts with them off, because checking the structure of the class
// library's dex files, which never change, would take most of a short run. ART loads its plugins after it has opened
// those files, and before it opens the program's.
#include "runtime.h"
#include "verifier/verifier_enums.h"

extern "C" bool ArtPlugin_Initialize() {
  art::Runtime::Current()->verify_ = art::verifier::VerifyMode::kEnable;
  return true;
}
