package warehouse

// A sieve is a set of hashes as a bitmap, laid out as DuckDB's BIT is, which crosses between Go and SQL far more
// quickly than a list. In a set of half a million, it also seems to have one in 35 of the hashes that it has not.
type sieve []byte

const sieveBits = 1 << 24

func (s sieve) add(hash uint64) { s[hash%sieveBits/8] |= 0x80 >> (hash % 8) }

func (s sieve) mayHave(hash uint64) bool {
	return len(s) > 0 && s[hash%sieveBits/8]&(0x80>>(hash%8)) != 0
}
