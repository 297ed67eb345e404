// Each piece goes through a hidden text box, which the kernel empties to ask for the next. Of a
// file that is too large, only the first piece is sent.
(async input => {
  const file = input.files[0], step = 1000000;
  const box = input.closest('.etu-upload').querySelector('input[type=text]');
  input.disabled = true;
  try {
    for (let start = 0; file; start += step) {
      const reader = new FileReader();
      reader.readAsDataURL(file.slice(start, start + step));
      await new Promise(done => { reader.onloadend = done });
      const piece = (reader.result || '').split(',')[1] || '';
      box.value = [encodeURIComponent(file.name), file.size, start, piece].join(' ');
      box.dispatchEvent(new Event('input', {bubbles: true}));
      for (let waits = 0; box.value && waits < 6000; waits++)
        await new Promise(done => setTimeout(done, 20));
      if (box.value || start + step >= file.size || file.size > LIMIT) break;
    }
  } finally {
    input.disabled = false;
    input.value = '';
  }
})(this)
