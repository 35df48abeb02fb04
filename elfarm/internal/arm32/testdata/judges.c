// Disassembles single instructions with LLVM and with Capstone.
//
//     judges thumb|arm INPUT
//
// INPUT has five bytes an instruction: the low byte of an IT instruction to put before it, or 0, then its code.
// Each gives a line with these fields, separated by bars:
//
//     LLVM's length and text; Capstone's length and text; the core registers that Capstone says it writes, as a mask
//
// A length of 0 means undefined. LLVM says so of the encodings that it knows to be UNPREDICTABLE too.
#include <capstone/capstone.h>
#include <stdio.h>
#include <string.h>

// These are in llvm-c/Disassembler.h, whose package is large.
void LLVMInitializeARMTargetInfo(void), LLVMInitializeARMTargetMC(void), LLVMInitializeARMDisassembler(void);
void *LLVMCreateDisasmCPUFeatures(const char *, const char *, const char *, void *, int, void *, void *);
size_t LLVMDisasmInstruction(void *, const uint8_t *, uint64_t, uint64_t, char *, size_t);

static int thumb;
static void *llvm;
static csh capstone;
static cs_insn *insn;

static size_t with_llvm(const uint8_t *code, char text[256]) {
  text[0] = 0;
  return LLVMDisasmInstruction(llvm, code, 4, 0, text, 256);
}

static size_t with_capstone(const uint8_t *code) {
  size_t size = 4;
  uint64_t address = thumb ? 0xfffffffc : 0xfffffff8;  // pc reads as 0, so labels show as offsets, as in LLVM
  return cs_disasm_iter(capstone, &code, &size, &address, insn) ? insn->size : 0;
}

static void discard(const uint8_t *code) {
  char text[256];
  with_llvm(code, text);
  with_capstone(code);
}

static unsigned written(void) {
  cs_regs reads, writes;
  uint8_t read_count, write_count;
  unsigned mask = 0;
  cs_regs_access(capstone, insn, reads, &read_count, writes, &write_count);
  for (int i = 0; i < write_count; i++) {
    if (writes[i] >= ARM_REG_R0 && writes[i] <= ARM_REG_R12) mask |= 1u << (writes[i] - ARM_REG_R0);
    if (writes[i] == ARM_REG_SP) mask |= 1u << 13;
    if (writes[i] == ARM_REG_LR) mask |= 1u << 14;
  }
  return mask;
}

int main(int argc, char **argv) {
  FILE *input = argc == 3 ? fopen(argv[2], "rb") : NULL;
  if (!input) return 2;
  thumb = strcmp(argv[1], "thumb") == 0;

  LLVMInitializeARMTargetInfo();
  LLVMInitializeARMTargetMC();
  LLVMInitializeARMDisassembler();
  llvm = LLVMCreateDisasmCPUFeatures(thumb ? "thumbv8.6a-linux-androideabi" : "armv8.6a-linux-androideabi", "",
                                     "+neon,+crypto,+crc,+fullfp16,+fp16fml", NULL, 0, NULL, NULL);
  // Capstone stays at ARMv7, which has instructions that ARMv8 dropped.
  if (!llvm || cs_open(CS_ARCH_ARM, thumb ? CS_MODE_THUMB : CS_MODE_ARM, &capstone) != CS_ERR_OK) return 1;
  cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
  cs_option(capstone, CS_OPT_SYNTAX, CS_OPT_SYNTAX_NOREGNAME);
  insn = cs_malloc(capstone);

  for (uint8_t record[5]; fread(record, sizeof record, 1, input) == 1;) {
    const uint8_t it[4] = {record[0], 0xbf}, nop[4] = {0x00, 0xbf}, *code = record + 1;
    char text[256];
    if (record[0]) discard(it);
    size_t length = with_llvm(code, text);
    printf("%zu|%s|", length, length ? text : "");
    length = with_capstone(code);
    if (length) printf("%zu|%s\t%s|%u\n", length, insn->mnemonic, insn->op_str, written());
    else printf("0||0\n");
    // Both remember an IT block from one call to the next.
    if (thumb && (record[0] || code[1] == 0xbf))
      for (int i = 0; i < 5; i++) discard(nop);
  }
  return 0;
}
